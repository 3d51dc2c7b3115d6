# `readback env qwen-tts` makes a venv from the pip section; `snakemake --sdm conda` uses the file.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - torch==2.13.0
      - qwen-tts==0.1.1
      - numpy==2.4.6
