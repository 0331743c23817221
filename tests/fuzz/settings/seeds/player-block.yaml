#playclass: |
   ardlo|