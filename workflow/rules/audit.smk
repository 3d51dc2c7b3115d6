rule audit:
    log:
        Work(RESULTS, "", "").log("audit"),
    conda:
        environment
    params:
        python=PYTHON,
        folders=sealed_rounds,
    shell:
        """
        status=0
        for folder in {params.folders:q}; do
            {params.python:q} -P -m readback audit "$folder" | tee -a {log:q} || status=1
        done
        exit $status
        """
