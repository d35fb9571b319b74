"""Arrays in, arrays out: confidence, rank rules, evidence, the score pipeline, the SVM."""
