# Invented sample material: no figure or event here is real.
# A query finds the pages whose `words` it holds. One that holds a word in `failing` gets an error.
failing: [currenc, forex, exchange rate]
pages:
  cold-storage-demand:
    title: Demand for cold storage keeps growing
    words: [cold storage, cold chain, cold-chain, refrigerated]
    days_old: 40
    text: |
      The cold storage market grew 9% last year, to 4.2 billion euros. Online groceries and medicines account for most of the growth.
      Occupancy stands at 91%, and is highest near the ports. Customers often sign for five years or more.
  cold-storage-operators:
    title: Who runs the cold stores
    words: [cold storage, cold chain, cold-chain, refrigerated, competit]
    days_old: 75
    text: |
      The three largest operators hold 46% of cold storage capacity. The rest belongs to small regional firms, many of which are looking for a partner or a buyer.
      Projects already announced will add 15% to capacity within three years, which could bring rents down.
  cold-storage-costs:
    title: What a cold store costs, and when it pays back
    words: [cost, payback, capex, invest]
    days_old: 20
    text: |
      A new cold store costs about 32 million euros to build and pays back in 11 years. Electricity is the largest running cost.
      Converting a dry warehouse costs about 12 million euros and pays back in 6 years. Leasing chilled space from an operator needs no capital, but leaves a margin of only 3%.
  freight-rates:
    title: Container rates fall for a third week
    words: [shipping, freight, container]
    days_old: 0
    text: |
      Container freight rates fell 4% this week, to 2,150 dollars a box, as new ships entered service.
      Carriers say that they will cancel some sailings next month to support prices.
  port-reopens:
    title: Northern terminal reopens after storm
    words: [shipping, port]
    days_old: 0
    text: |
      The northern container terminal reopened this morning after a storm closed it for two days.
      Its operator expects to clear the queue of 17 ships by the weekend.
  gas-prices:
    title: Gas rises on a cold forecast
    words: [energy, gas, oil]
    days_old: 0
    text: |
      Wholesale gas prices rose 6% today after forecasts of a cold fortnight.
      Storage sites are 78% full, which is a little above the usual level for the season.
  last-quarter-freight:
    title: Container rates reach a record
    words: [shipping, freight, container]
    days_old: 120
    text: |
      Container freight rates reached a record of 3,900 dollars a box, as shippers rushed to restock before the holidays.
