use rule analyse as prefixes with:
    output:
        analysis("prefixes.csv"),
