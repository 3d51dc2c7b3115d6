# `readback env qwen-asr` makes a venv from the pip section; `snakemake --sdm conda` uses the file.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - torch==2.13.0
      - qwen-asr==0.0.6
      - numpy==2.4.6
