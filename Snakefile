# freeze -> [train, calibrate] -> plan -> generate -> join -> transcribe, [measure] -> score
# -> tables -> report, notebook -> seal -> audit
#
#   snakemake --cores all                          the quickstart round
#   snakemake --cores all ID                       config/rounds/ID.yaml
#   snakemake --cores all --config round=FILE      any other round
#   snakemake --cores all audit                    audit every round in results/


include: "workflow/rules/common.smk"
include: "workflow/rules/freeze.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/calibrate.smk"
include: "workflow/rules/plan.smk"
include: "workflow/rules/generate.smk"
include: "workflow/rules/join.smk"
include: "workflow/rules/transcribe.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/notebook.smk"
include: "workflow/rules/seal.smk"
include: "workflow/rules/audit.smk"


# A round's own rule audits it and prints its summary. Having no output, it runs every time.
for name, id in TARGETS.items():

    rule:
        name:
            name
        default_target: name == "round"
        input:
            unless_up_to_date(id),
        log:
            Work(RESULTS, id, "").log("audit"),
        localrule: True
        conda:
            environment
        params:
            stage=stage_command(id, ""),
        shell:
            "{params.stage} finish | tee {log:q}"
