rule transcribe:
    input:
        rules.join.output.outputs,
    output:
        WORK.transcripts("{asr}"),
    log:
        WORK.log("transcribe-{asr}"),
    conda:
        environment
    threads: workflow.cores
    params:
        stage=stage,
    shell:
        "{params.stage} transcribe {wildcards.asr:q} --threads {threads} 2>&1 | tee {log:q} >&2"
