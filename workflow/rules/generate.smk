rule generate:
    input:
        rules.plan.output,
    output:
        WORK.requests("{system}"),
    log:
        WORK.log("generate-{system}"),
    conda:
        environment
    # Every core, so that no other job runs beside a timed request.
    threads: workflow.cores
    params:
        stage=stage,
    shell:
        "{params.stage} generate {wildcards.system:q} --threads {threads} 2>&1 | tee {log:q} >&2"
