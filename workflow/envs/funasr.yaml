# `readback env funasr` makes a venv from the pip section; `snakemake --sdm conda` uses the file.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - torch==2.13.0
      - funasr[knf]==1.4.16
      - numpy==2.4.6
      - transformers==5.27.1
