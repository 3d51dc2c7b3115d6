rule tables:
    input:
        rules.score.output,
    output:
        errors=WORK.built.table("errors"),
        costs=WORK.built.table("costs"),
    log:
        WORK.log("tables"),
    conda:
        environment
    params:
        stage=stage,
    shell:
        "{params.stage} tables 2>&1 | tee {log:q} >&2"
