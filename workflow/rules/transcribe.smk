rule transcribe:
    input:
        rules.join.output.outputs,
    output:
        WORK.shard("transcripts", "{asr}", "{shard}"),
    log:
        WORK.log("transcribe-{asr}-{shard}"),
    priority: slowest_first
    conda:
        environment
    threads: hearing_threads
    resources:
        gpu=gpus,
        mem_mb=memory,
    params:
        stage=stage,
    shell:
        "{params.stage} transcribe {wildcards.asr:q} --shard {wildcards.shard} --threads {threads}"
        " --gpus {resources.gpu} 2>&1 | tee {log:q} >&2"
