rule report:
    input:
        rules.tables.output,
        own_analyses,
    output:
        WORK.built.report,
    log:
        WORK.log("report"),
    conda:
        environment
    params:
        stage=stage,
    shell:
        "{params.stage} report 2>&1 | tee {log:q} >&2"
