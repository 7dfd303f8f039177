{{ onomast.fit_sums() }}
