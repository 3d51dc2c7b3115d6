use rule analyse as distance_from_teacher with:
    output:
        analysis("distance_from_teacher.csv"),
