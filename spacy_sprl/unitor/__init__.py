"""UNITOR-HMM-TK (Bastianelli, Croce, Nardi and Basili, 2013) as spaCy components. docs/unitor.md is the manual."""
