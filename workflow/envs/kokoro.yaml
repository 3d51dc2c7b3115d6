# `readback env kokoro` makes a venv from the pip section; `snakemake --sdm conda` uses the file.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - misaki[zh]==0.9.4
      - onnxruntime==1.32.0
      - piper-tts==1.8.0
      - cn2an==0.5.24
      - jieba==0.42.1
      - pypinyin==0.55.0
      - numpy==2.4.6
