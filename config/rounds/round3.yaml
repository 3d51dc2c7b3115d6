id: round3
title: Do greedy and sampled readings of short texts end when the text does?
texts: [sentences, regression]
systems:
  - qwen3-tts-greedy
  - {name: qwen3-tts, seeds: [42, 43]}
routes: [whole768]
asrs: [{name: qwen3-asr, device: cuda}, whisper-tiny]
rules: [standard, numbers]
analysis: ../../workflow/rounds/round3.smk
