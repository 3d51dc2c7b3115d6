# For rounds to `use`: runs the .py beside their rule file on the scored round's folder.
rule analyse:
    input:
        rules.score.output,
    log:
        WORK.log("analysis"),
    conda:
        environment
    params:
        python=PYTHON,
        script=analysis_script,
        folder=built_folder,
    shell:
        "{params.python:q} {params.script:q} {params.folder:q} {output:q} 2>&1 | tee {log:q} >&2"


# Each round's own rules, from the file that its `analysis` key names.
for file in sorted(set(RULE_FILES.values()) - {None}):
    ANALYSES[file] = []

    include: file

    if not ANALYSES[file]:
        with exit_on_input_error():
            raise InputError(f'{file}: no rule has an output such as analysis("table.csv")')
