texts: regression
systems:
  - name: mine
    kind: python
    model: my_voice:MyVoice
    options: {step_seconds: 0.2}
    eos_token: 0
    cap: 1000
routes: [whole, {name: whole10, cap: 10}]
asrs: [wav2vec2]
