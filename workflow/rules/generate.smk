rule generate:
    input:
        rules.plan.output,
    output:
        WORK.shard("requests", "{system}", "{shard}"),
    log:
        WORK.log("generate-{system}-{shard}"),
    conda:
        environment
    threads: speaking_threads
    resources:
        gpu=gpus,
        mem_mb=memory,
    params:
        stage=stage,
    shell:
        "{params.stage} generate {wildcards.system:q} --shard {wildcards.shard} --threads {threads}"
        " --gpus {resources.gpu} 2>&1 | tee {log:q} >&2"
