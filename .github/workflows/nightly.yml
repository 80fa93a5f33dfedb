name: nightly

on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  regress:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - name: Judge tonight's run against the baseline
        run: npm run nightly
        env:
          # Needed only when results/baseline/twoloop.yaml names a provider's model.
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('results/nightly/summary.md') != '' }}
        run: cat results/nightly/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the runs, their reports and the JUnit file
        if: ${{ always() }}
        uses: actions/upload-artifact@v4
        with:
          name: nightly-results
          path: results/
          retention-days: 30
