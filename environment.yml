# conda env create -f environment.yml && conda activate trajlift && panel serve app
name: trajlift
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  # pyproject.toml lists the packages. conda-forge can lag behind the Panel that they need.
  - pip:
      - -e .
