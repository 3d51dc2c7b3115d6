id: round2
title: Does the chain from tokens to waveform keep what the teacher says?
texts: [english, regression]
systems: [teacher, codec]
asrs: [whisper-base, wav2vec2]
analysis: ../../workflow/rounds/round2.smk
