# Only for a block flow model whose routes leave a threshold or a control to be calibrated.
rule calibrate:
    input:
        rules.freeze.output,
    output:
        WORK.calibration("{system}"),
    log:
        WORK.log("calibrate-{system}"),
    conda:
        environment
    threads: speaking_threads
    resources:
        gpu=gpus,
        mem_mb=memory,
    params:
        stage=stage,
    shell:
        "{params.stage} calibrate {wildcards.system:q} --threads {threads}"
        " --gpus {resources.gpu} 2>&1 | tee {log:q} >&2"
