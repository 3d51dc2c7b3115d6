whisper-tiny: {kind: whisper, model: openai/whisper-tiny}
whisper-base: {kind: whisper, model: openai/whisper-base}
whisper-small: {kind: whisper, model: openai/whisper-small}
wav2vec2: {kind: wav2vec2, model: facebook/wav2vec2-base-960h}
qwen3-asr: {kind: qwen3-asr, model: Qwen/Qwen3-ASR-0.6B}
paraformer: {kind: paraformer, model: funasr/paraformer-zh}
