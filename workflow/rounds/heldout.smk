rule speaking_rate:
    input:
        plan=rules.plan.output,
        outputs=rules.score.output.outputs,
    output:
        analysis("speaking_rate.csv"),
    log:
        WORK.log("speaking_rate"),
    conda:
        ENVIRONMENT
    params:
        python=PYTHON,
        script=Path(workflow.snakefile).with_suffix(".py"),
    shell:
        "{params.python:q} {params.script:q} {input:q} {output:q} 2>{log:q}"
