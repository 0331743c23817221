// Between the transport's addresses and ENet's.
#ifndef TRANSPORT_ADDRESS_H
#define TRANSPORT_ADDRESS_H

#include <enet/enet.h>

#include "transport/transport.h"

transport_address address_from_enet(ENetAddress address);
ENetAddress address_to_enet(transport_address address);

#endif
