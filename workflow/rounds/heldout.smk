use rule analyse as speaking_rate with:
    output:
        analysis("speaking_rate.csv"),
