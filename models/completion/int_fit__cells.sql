{{ onomast.fit_cells() }}
