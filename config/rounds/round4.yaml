id: round4
title: Does a lower cap mend a runaway reading, and what does it cost long texts?
texts: [regression, short-and-long]
systems:
  - {name: qwen3-tts-greedy, routes: [greedy768, greedy192]}
  - {name: qwen3-tts, routes: [sample42_768], seeds: [42]}
asrs: [{name: qwen3-asr, device: cuda}, whisper-tiny]
rules: [standard, numbers]
reproduces: round3
analysis: ../../workflow/rounds/round4.smk
