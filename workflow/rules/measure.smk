rule measure:
    input:
        rules.join.output.outputs,
    output:
        WORK.shard("measurements", "{measure}", "{shard}"),
    log:
        WORK.log("measure-{measure}-{shard}"),
    conda:
        environment
    resources:
        gpu=gpus,
        mem_mb=memory,
    params:
        stage=stage,
    shell:
        "{params.stage} measure {wildcards.measure:q} --shard {wildcards.shard} --threads {threads}"
        " --gpus {resources.gpu} 2>&1 | tee {log:q} >&2"
