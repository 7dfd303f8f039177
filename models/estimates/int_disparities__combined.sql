{{ onomast.combined_estimates() }}
