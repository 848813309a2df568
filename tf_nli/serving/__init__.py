"""Writing models and encoders as SavedModels, which run without this package."""
