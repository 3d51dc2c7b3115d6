# Each round's own rules, from the file that its `analysis` key names.
for file in sorted({target.round.analysis for target in TARGETS.values()} - {None}):

    include: file
