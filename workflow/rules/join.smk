rule join:
    input:
        requests_of_each_system,
    output:
        outputs=WORK.joined,
        requests=WORK.built.table("requests"),
    log:
        WORK.log("join"),
    conda:
        environment
    params:
        stage=stage,
    shell:
        "{params.stage} join 2>&1 | tee {log:q} >&2"
