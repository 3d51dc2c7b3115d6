# Only for a system that has a recipe in place of weights. They and their checkpoints lie in the
# store, where Snakemake does not delete them when a job is stopped.
rule train:
    input:
        rules.freeze.output,
    output:
        touch(WORK.trained("{system}")),
    log:
        WORK.log("train-{system}"),
    conda:
        environment
    resources:
        gpu=training_gpus,
    params:
        stage=stage,
    shell:
        "{params.stage} train {wildcards.system:q} --gpus {resources.gpu} 2>&1 | tee {log:q} >&2"
