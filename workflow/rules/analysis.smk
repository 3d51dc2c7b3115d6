# Each round's own rules, from the file that its `analysis` key names.
for file in sorted({target.round.analysis for target in TARGETS.values()} - {None}):
    ANALYSES[file] = []

    include: file

    if not ANALYSES[file]:
        with exit_on_input_error():
            raise InputError(f'{file}: no rule has an output such as analysis("table.csv")')
