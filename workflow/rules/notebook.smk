rule notebook:
    input:
        rules.tables.output,
    output:
        WORK.built.notebook,
    log:
        WORK.log("notebook"),
    conda:
        environment
    params:
        stage=stage,
    shell:
        "{params.stage} notebook 2>&1 | tee {log:q} >&2"
