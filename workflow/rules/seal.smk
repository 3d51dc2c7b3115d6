rule seal:
    input:
        rules.report.output,
        notebook_if_wanted,
    output:
        WORK.receipt,
    log:
        WORK.log("seal"),
    conda:
        environment
    params:
        stage=stage,
    shell:
        "{params.stage} seal 2>&1 | tee {log:q} >&2"
