rule freeze:
    output:
        WORK.frozen,
    log:
        WORK.log("freeze"),
    conda:
        environment
    params:
        stage=stage,
        file=round_file,
    shell:
        "{params.stage} freeze {params.file:q} 2>&1 | tee {log:q} >&2"
