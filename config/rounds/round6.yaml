id: round6
title: Does merging short pieces, falling back to pieces, or retrying a capped piece finish more texts?
texts: [long, long-chinese]
systems:
  - {name: qwen3-tts, seeds: [1, 2]}
  - qwen3-tts-greedy
routes: [segment192, whole768, merged192, fallback768, retry192]
asrs: [{name: qwen3-asr, device: cuda}, whisper-base]
showcases: [long01, long20]
