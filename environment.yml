# conda env create -f environment.yml && conda activate trajlift && panel serve app
name: trajlift
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - jinja2>=3.1
  - numpy>=2.0
  - openpyxl>=3.1,<3.2  # files/workbook.py calls its private _get_source: check that before raising this
  - pandas>=2.2
  - pyyaml>=6
  - scipy>=1.13
  - tqdm>=4.66
  - pip
  # conda-forge can lag behind this Panel, and offers a Bokeh that it excludes.
  - pip:
      - bokeh>=3.9.2,<3.10
      - chardet>=7.8
      - clevercsv>=0.8.5
      - holoviews>=1.23.2
      - latex2mathml>=3.77
      - opencc>=1.1.9
      - panel>=1.9.6,<1.10
      - param>=2.3
      - praatio>=6.2
      - safetensors>=0.4
