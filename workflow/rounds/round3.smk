use rule analyse as tail_energy with:
    output:
        analysis("tail_energy.csv"),
