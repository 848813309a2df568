{model: model, lora_rank: 8, train_vocabulary: false, loss: cross-entropy, epochs: 1,
  batch_size: 16, learning_rate: 0.0001579327802826648, beta_1: 0.9434051407833873,
  beta_2: 0.999, epsilon: 2.965488058019691e-08, warmup: 0.1245803389779404, decay: true,
  seed: 0, checkpoint_seconds: 120.0, devices: auto, precision: float32, xla: false}
