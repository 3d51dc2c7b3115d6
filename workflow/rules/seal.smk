rule seal:
    input:
        rules.report.output,
    output:
        WORK.receipt,
    log:
        WORK.log("seal"),
    conda:
        ENVIRONMENT
    params:
        stage=stage,
    shell:
        "{params.stage} seal 2>&1 | tee {log:q} >&2"
