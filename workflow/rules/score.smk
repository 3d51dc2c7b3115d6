rule score:
    input:
        rules.join.output,
        transcripts_of_each_asr,
        measurements_of_each_measure,
    output:
        outputs=WORK.built.table("outputs"),
        transcripts=WORK.built.table("transcripts"),
        scores=WORK.built.table("scores"),
        findings=WORK.built.table("findings"),
    log:
        WORK.log("score"),
    conda:
        environment
    params:
        stage=stage,
    shell:
        "{params.stage} score 2>&1 | tee {log:q} >&2"
