template:
  bootstrap: 5

reference:
  - title: Estimate performance in the target
    contents:
      - transport_performance
      - transport_curve
      - transport_accuracy
      - published_model
      - transportpred-models
      - model_predict
      - metric_loss
      - top_share
      - transport_performance-methods
  - title: Tailor and choose a model
    contents:
      - transport_model
      - transport_recalibrate
      - learners
      - transport_compare
      - predict.transport_model
      - transport_model-methods
  - title: Weight the source and check the assumptions
    contents:
      - transport_weights
      - weights_methods
      - transportpred-overlap
      - transport_modifiers
      - transport_tilt
      - transport_weights-methods
  - title: Check for outcome shift, and monitor
    contents:
      - transport_sites
      - transport_sample
      - transport_monitor
  - title: Describe the data
    contents:
      - transport_data
      - target_summary
      - transportpred-databases
      - transportpred-data
  - title: Report and share
    contents:
      - transport_report
      - transport_strip
      - transportpred-conditions

articles:
  - title: Guides
    navbar: ~
    contents:
      - transportpred
      - case-study
      - outcome-shift
      - machine-learning
      - choosing
      - diagnostic-tests
      - paper
