-- Never ask for a collection. The heap fills, and then the collector's own answer to a stall takes over.
function decide() end
