embedded += files('actions.json')
