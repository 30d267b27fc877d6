# A Linux system for grading on macOS, on Windows, or where the kernel cannot confine.
# docs/confinement.md says how to build and run it.
FROM docker.io/library/python:3.12-slim-bookworm

# g++ is for PyMC, which compiles its models.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        libseccomp2 g++ fonts-dejavu-core r-base-core r-cran-irkernel r-cran-coda \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md /opt/source/
COPY grader /opt/source/grader
COPY reference /opt/source/reference
COPY assignments /opt/source/assignments

# What the class imports beyond NumPy, SciPy, pandas and Matplotlib.
ARG LIBRARIES="arviz emcee seaborn"
RUN pip install --no-cache-dir /opt/source $LIBRARIES && rm -rf /opt/source

# Any user id can write here, so `--user` can make the reports yours.
ENV HOME=/tmp
WORKDIR /class
ENTRYPOINT ["grader"]
CMD ["doctor"]
