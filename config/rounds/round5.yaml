id: round5
title: Does cutting at punctuation stop long texts from being left unfinished?
texts: [english, chinese, regression]
systems: [qwen3-tts-greedy]
routes: [whole768, whole192, segment192]
asrs: [{name: qwen3-asr, device: cuda}, whisper-tiny]
rules: [standard, numbers]
showcases: [en01_time, zh01_time]
