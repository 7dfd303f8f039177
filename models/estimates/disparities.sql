{{ onomast.compared_estimates(onomast.estimate_rows()) }}
